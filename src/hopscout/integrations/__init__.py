"""Retrievers for other frameworks. Each needs its extra: hopscout[langchain] or hopscout[llamaindex]."""
