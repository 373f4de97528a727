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

  <artifactId>session-control-quickstart</artifactId>
  <description>A first program, on a temporary native store.</description>

  <properties>
    <module.name>dev.sessioncontrol.quickstart</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-native-store</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>quickstart</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>dev.sessioncontrol.quickstart.Quickstart</mainClass>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
