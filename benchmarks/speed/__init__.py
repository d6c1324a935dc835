"""What rtfront costs and how late it is, beside its peers."""
