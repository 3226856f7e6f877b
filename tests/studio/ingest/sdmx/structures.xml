<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented dataflow in SDMX-ML 2.1. Its constraint leaves out Tanzania. -->
<m:Structure xmlns:m="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/message"
             xmlns:s="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/structure"
             xmlns:c="http://www.sdmx.org/resources/sdmxml/schemas/v2_1/common">
  <m:Header>
    <m:ID>1</m:ID>
    <m:Test>true</m:Test>
    <m:Prepared>2024-01-01T00:00:00</m:Prepared>
    <m:Sender id="A"/>
  </m:Header>
  <m:Structures>
    <s:Dataflows>
      <s:Dataflow id="KEEPERS" agencyID="A" version="1.0">
        <c:Name xml:lang="en">Beekeepers</c:Name>
        <s:Structure><Ref id="DSD" agencyID="A" version="1.0" package="datastructure" class="DataStructure"/></s:Structure>
      </s:Dataflow>
    </s:Dataflows>
    <s:Codelists>
      <s:Codelist id="CL_AREA" agencyID="A" version="1.0">
        <c:Name xml:lang="en">Areas</c:Name>
        <s:Code id="KE"><c:Name xml:lang="en">Kenya</c:Name></s:Code>
        <s:Code id="UG"><c:Name xml:lang="en">Uganda</c:Name></s:Code>
        <s:Code id="TZ"><c:Name xml:lang="en">Tanzania</c:Name></s:Code>
      </s:Codelist>
      <s:Codelist id="CL_SEX" agencyID="A" version="1.0">
        <c:Name xml:lang="en">Sexes</c:Name>
        <s:Code id="_T"><c:Name xml:lang="en">Total</c:Name></s:Code>
        <s:Code id="F"><c:Name xml:lang="en">Female</c:Name></s:Code>
      </s:Codelist>
    </s:Codelists>
    <s:Concepts>
      <s:ConceptScheme id="CS" agencyID="A" version="1.0">
        <c:Name xml:lang="en">Concepts</c:Name>
        <s:Concept id="REF_AREA"><c:Name xml:lang="en">Area</c:Name></s:Concept>
        <s:Concept id="SEX"><c:Name xml:lang="en">Sex</c:Name></s:Concept>
        <s:Concept id="TIME_PERIOD"><c:Name xml:lang="en">Period</c:Name></s:Concept>
        <s:Concept id="OBS_VALUE"><c:Name xml:lang="en">Value</c:Name></s:Concept>
      </s:ConceptScheme>
    </s:Concepts>
    <s:DataStructures>
      <s:DataStructure id="DSD" agencyID="A" version="1.0">
        <c:Name xml:lang="en">People by area and sex</c:Name>
        <s:DataStructureComponents>
          <s:DimensionList id="DimensionDescriptor">
            <s:Dimension id="REF_AREA" position="1">
              <s:ConceptIdentity><Ref id="REF_AREA" maintainableParentID="CS" maintainableParentVersion="1.0" agencyID="A" package="conceptscheme" class="Concept"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:Enumeration><Ref id="CL_AREA" agencyID="A" version="1.0" package="codelist" class="Codelist"/></s:Enumeration></s:LocalRepresentation>
            </s:Dimension>
            <s:Dimension id="SEX" position="2">
              <s:ConceptIdentity><Ref id="SEX" maintainableParentID="CS" maintainableParentVersion="1.0" agencyID="A" package="conceptscheme" class="Concept"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:Enumeration><Ref id="CL_SEX" agencyID="A" version="1.0" package="codelist" class="Codelist"/></s:Enumeration></s:LocalRepresentation>
            </s:Dimension>
            <s:TimeDimension id="TIME_PERIOD" position="3">
              <s:ConceptIdentity><Ref id="TIME_PERIOD" maintainableParentID="CS" maintainableParentVersion="1.0" agencyID="A" package="conceptscheme" class="Concept"/></s:ConceptIdentity>
              <s:LocalRepresentation><s:TextFormat textType="ObservationalTimePeriod"/></s:LocalRepresentation>
            </s:TimeDimension>
          </s:DimensionList>
          <s:MeasureList id="MeasureDescriptor">
            <s:PrimaryMeasure id="OBS_VALUE">
              <s:ConceptIdentity><Ref id="OBS_VALUE" maintainableParentID="CS" maintainableParentVersion="1.0" agencyID="A" package="conceptscheme" class="Concept"/></s:ConceptIdentity>
            </s:PrimaryMeasure>
          </s:MeasureList>
        </s:DataStructureComponents>
      </s:DataStructure>
    </s:DataStructures>
    <s:Constraints>
      <s:ContentConstraint id="HELD" agencyID="A" version="1.0" type="Allowed">
        <c:Name xml:lang="en">The areas that report</c:Name>
        <s:ConstraintAttachment>
          <s:Dataflow><Ref id="KEEPERS" agencyID="A" version="1.0" package="datastructure" class="Dataflow"/></s:Dataflow>
        </s:ConstraintAttachment>
        <s:CubeRegion include="true">
          <c:KeyValue id="REF_AREA"><c:Value>KE</c:Value><c:Value>UG</c:Value></c:KeyValue>
        </s:CubeRegion>
      </s:ContentConstraint>
    </s:Constraints>
  </m:Structures>
</m:Structure>
