<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sessioncontrol</groupId>
    <artifactId>session-control-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>session-control-supervisor</artifactId>
  <description>Supervises agents that run in tmux.</description>

  <properties>
    <module.name>dev.sessioncontrol.supervisor</module.name>
    <osgi.imports>dev.sessioncontrol.json.*;dev.sessioncontrol.server;${osgi.ours};resolution:=optional,</osgi.imports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-support</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <!-- Only SupervisorMethods needs these two, and whoever calls that has a server. -->
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-json</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-server</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-support</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
