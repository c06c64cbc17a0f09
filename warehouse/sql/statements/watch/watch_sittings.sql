SELECT sitting_id, "position" FROM sittings WHERE source = $source AND machine = $machine;
