<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>../../bin/penstock</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <!-- The very libraries that the jar's manifest names. -->
    <fileSet>
      <directory>../../cli/target</directory>
      <outputDirectory/>
      <includes>
        <include>penstock.jar</include>
        <include>lib/*.jar</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>.dockerignore</include>
        <include>dashboards/**</include>
        <include>deploy/**</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
      <!-- What trying the examples leaves in a checkout, secrets included. -->
      <excludes>
        <exclude>deploy/archive/**</exclude>
        <exclude>**/.env</exclude>
        <exclude>**/data/**</exclude>
        <exclude>**/penstock-data/**</exclude>
        <exclude>examples/quickstart/landing/wednesday.csv</exclude>
        <exclude>examples/cdc/landing/*esday.jsonl</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
