<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sessioncontrol</groupId>
    <artifactId>session-control-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>session-control-integration-tests</artifactId>
  <description>Tests of the library and the CLI jar against the real harnesses.</description>

  <properties>
    <module.name>dev.sessioncontrol.it</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <excluded.groups>supercode</excluded.groups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-all</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sessioncontrol</groupId>
      <artifactId>session-control-cli</artifactId>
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
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- ArchUnit logs through SLF4J, which complains if it has no provider. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.19</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The benchmarks run the real harnesses in the same throw-away homes. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dharnesses=FOLDER runs the tests, on what .ci/install-harnesses put there. -->
    <profile>
      <id>real-harnesses</id>
      <activation>
        <property>
          <name>harnesses</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <jvm>${project.basedir}/loopback-only/bin/java</jvm>
              <!-- Each has a network namespace of its own, and often waits for a harness. -->
              <forkCount>3</forkCount>
              <runOrder>alphabetical</runOrder>
              <failIfNoTests>true</failIfNoTests>
              <excludedGroups>${excluded.groups}</excludedGroups>
              <environmentVariables>
                <HOME>${project.build.directory}/home</HOME>
                <LC_ALL>C.UTF-8</LC_ALL>
                <TEST_JAVA>${java.home}/bin/java</TEST_JAVA>
              </environmentVariables>
              <systemPropertyVariables>
                <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
                <java.util.logging.config.file>${project.build.testOutputDirectory}/logging.properties</java.util.logging.config.file>
                <saveCpu>true</saveCpu>
                <cli.jar>${project.basedir}/../examples/cli/target/session-control.jar</cli.jar>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- With -Dharnesses, -Dreleased=FOLDER runs only the checks against what .ci/build-released put there. -->
    <profile>
      <id>released</id>
      <activation>
        <property>
          <name>released</name>
        </property>
      </activation>
      <properties>
        <released.adapter>${released}/examples/outside/own-adapter</released.adapter>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <id>default</id>
                <configuration>
                  <includes>
                    <include>**/Released*Check.java</include>
                  </includes>
                </configuration>
              </execution>
              <!-- The released adapter's tests, as they were compiled, on today's core and contract. -->
              <execution>
                <id>released-adapter</id>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
                <configuration>
                  <classesDirectory>${released.adapter}/target/classes</classesDirectory>
                  <testClassesDirectory>${released.adapter}/target/test-classes</testClassesDirectory>
                  <workingDirectory>${released.adapter}</workingDirectory>
                  <summaryFile>${project.build.directory}/failsafe-reports/released-adapter.xml</summaryFile>
                  <includes>
                    <include>**/*Test.java</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- supercode has to be compiled from its crate, so its tests are opt-in. -->
    <profile>
      <id>supercode</id>
      <properties>
        <excluded.groups/>
      </properties>
    </profile>
  </profiles>
</project>
