"""The pages of labelling. They only read; their forms and scripts write through the API."""
