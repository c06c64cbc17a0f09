"""What `connectors.git` and `connectors.http` stand on."""
