"""Measures Drawscope beside RenderDoc, apitrace and MangoHud; see docs/performance.md."""
