<?xml version="1.0" encoding="UTF-8"?>
<!-- The configset of "synotag index" for a new collection. It suits Solr 9 and 10. -->
<config>
  <luceneMatchVersion>9.8</luceneMatchVersion>
  <schemaFactory class="ManagedIndexSchemaFactory"/>

  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <autoCommit>
      <maxTime>15000</maxTime>
      <openSearcher>false</openSearcher>
    </autoCommit>
  </updateHandler>

  <query>
    <filterCache size="512" initialSize="64" autowarmCount="0"/>
    <queryResultCache size="512" initialSize="64" autowarmCount="0"/>
    <documentCache size="512" initialSize="64" autowarmCount="0"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler"/>
  <requestHandler name="/query" class="solr.SearchHandler"/>
  <initParams path="/select,/query">
    <lst name="defaults">
      <str name="df">_text_</str>
    </lst>
  </initParams>
</config>
