"""Scripts that work the panel in a real window, with a simulated mouse and keyboard."""
