"""From dimensions to mesh data, one module an assembly. No scene access."""
