"""Each module prints Markdown tables of ratios measured in one run. See docs/performance.md."""
