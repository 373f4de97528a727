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

  <artifactId>session-control-benchmarks</artifactId>
  <description>Times the library beside its peers.</description>

  <properties>
    <module.name>dev.sessioncontrol.benchmarks</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-all</artifactId>
    </dependency>
    <!-- For the throw-away homes in which the real harnesses run. -->
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-integration-tests</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The run script reads the class path from this file. -->
    <profile>
      <id>benchmarks</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/class-path</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
