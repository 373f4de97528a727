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

  <artifactId>session-control-opencode-client</artifactId>
  <description>Internal: the client of OpenCode's server. Not an API.</description>

  <properties>
    <module.name>dev.sessioncontrol.opencodeclient</module.name>
    <!-- Every package here is internal, so the usual exclusion would leave no Javadoc. -->
    <javadoc.excluded/>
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
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
    </dependency>
  </dependencies>
</project>
