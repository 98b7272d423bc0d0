"""Measures Drawscope beside RenderDoc, apitrace and MangoHud. docs/performance.md has the method."""
