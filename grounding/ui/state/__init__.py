"""What a browser tab keeps between reruns."""
