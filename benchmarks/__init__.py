"""Speed and memory, as ratios within one run. Linux only; see docs/performance.md."""
