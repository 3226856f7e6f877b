formatVersion: 1
sources:
  documents:
    kind: documents
tools:
  search_docs:
    source: documents
    operation: search_docs
    inputs:
      query: query
      limit: limit
  query_docs:
    source: documents
    operation: query_docs
    inputs:
      command: command
