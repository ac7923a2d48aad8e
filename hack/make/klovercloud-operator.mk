demo-needs-klovercloud-operator: bin/test/klovercloud-stand-in
