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

  <artifactId>session-control-ide-host</artifactId>
  <description>A Swing sessions panel, loaded the way an IDE loads a plugin.</description>

  <properties>
    <module.name>dev.sessioncontrol.idehost</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-all</artifactId>
    </dependency>
    <!-- The host's look and feel. The plugin does not use it. -->
    <dependency>
      <groupId>com.formdev</groupId>
      <artifactId>flatlaf</artifactId>
    </dependency>
  </dependencies>

  <build>
    <finalName>ide-host</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- After Java 17, the JDK's own soft references keep an unloaded plugin until memory is short. -->
          <argLine>--enable-native-access=ALL-UNNAMED -XX:SoftRefLRUPolicyMSPerMB=0 -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <java.awt.headless>true</java.awt.headless>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>dev.sessioncontrol.idehost.Main</mainClass>
            </manifest>
            <manifestEntries>
              <Class-Path>host/flatlaf.jar</Class-Path>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
        <!-- The check in NetBeans uses the panel with these tests' helpers. -->
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <archive combine.self="override" />
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The library's jars go where only the plugin's class loader looks. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <includeScope>runtime</includeScope>
          <stripVersion>true</stripVersion>
          <overWriteSnapshots>true</overWriteSnapshots>
          <silent>true</silent>
        </configuration>
        <executions>
          <execution>
            <id>host</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeGroupIds>com.formdev</includeGroupIds>
              <outputDirectory>${project.build.directory}/host</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>plugin</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <excludeGroupIds>com.formdev</excludeGroupIds>
              <outputDirectory>${project.build.directory}/plugin</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
