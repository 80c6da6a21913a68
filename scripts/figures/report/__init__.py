"""`make report`: cycle counts from the RTL, beside their floors, targets and published rivals."""
