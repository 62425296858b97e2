"""The text store on an OpenSearch cluster."""
