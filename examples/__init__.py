"""Short programs that use rtfront. docs/plugging-in.md lists them."""
