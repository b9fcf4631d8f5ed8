"""Recording a performance: its video, and the take from which it can be painted again."""
