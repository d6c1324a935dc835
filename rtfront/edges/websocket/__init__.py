"""HTTP and WebSocket for every server of rtfront. Nothing else imports picows."""
