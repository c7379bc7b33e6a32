"""The command line: its options, what each verb does, and batches of verbs."""
