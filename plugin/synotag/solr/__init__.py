"""All that speaks to Solr. It knows nothing of models."""
