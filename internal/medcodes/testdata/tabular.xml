<?xml version="1.0" encoding="utf-8"?>
<ICD10CM.tabular>
  <version>2027</version>
  <chapter>
    <section>
      <diag>
        <name>M77</name>
        <excludes1><note>Housemaid's knee</note></excludes1>
        <diag>
          <name>M77.1</name>
          <inclusionTerm><note>Tennis elbow</note></inclusionTerm>
        </diag>
      </diag>
    </section>
  </chapter>
</ICD10CM.tabular>
