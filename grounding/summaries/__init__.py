"""The Threshold and Compare pages as single files to mail, and the parts that they share with the app."""
