"""Many tables on one screen: what `gemji club` hears, keeps and shows."""
