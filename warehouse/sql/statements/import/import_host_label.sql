SELECT label FROM host_labels WHERE source = 'local' AND host = ?
