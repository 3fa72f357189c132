"""All that an analysis finds, as typed values. Nothing here touches a file or writes HTML."""
