"""The lab's charts."""
