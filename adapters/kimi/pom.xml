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

  <artifactId>session-control-kimi</artifactId>
  <description>The adapter for Kimi Code.</description>

  <properties>
    <module.name>dev.sessioncontrol.kimi</module.name>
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
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-history</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-testkit</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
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
