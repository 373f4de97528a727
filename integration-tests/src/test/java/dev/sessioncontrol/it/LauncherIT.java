package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher from the zip, unpacked under a path with spaces and run through two links. */
class LauncherIT {
  @TempDir Path folder;
  private Lab lab;
  private Launcher launcher;
  private Path jar;

  @BeforeEach
  void install() throws Exception {
    lab = new Lab(Files.createDirectory(folder.resolve("a user's files")));
    Path zip = Build.TODAY.jar().resolveSibling("session-control.zip");
    lab.run(Path.of("unzip"), "-q", zip.toString(), "-d", lab.home + "/my tools").succeeded();
    jar = lab.home.resolve("my tools/session-control/lib/session-control.jar");
    Path relative =
        Files.createSymbolicLink(
            lab.home.resolve("link"), Path.of("my tools/session-control/bin/session-control"));
    launcher = new Launcher(lab, Files.createSymbolicLink(folder.resolve("sc"), relative));
  }

  @Test
  void keepsOneSoundArchiveWhateverHappensToIt() throws Exception {
    lab.environment.put("XDG_CACHE_HOME", folder + "/cache");
    Path slots = folder.resolve("cache/session-control/launcher-1");
    for (int day = 1; day <= 4; day++) {
      Path old = Files.createDirectories(slots.resolve("old" + day));
      Files.setLastModifiedTime(old, FileTime.fromMillis(day * 86_400_000L));
    }
    String help = "'" + folder.resolve("sc") + "' --help";
    Lab.Run twoAtOnce = lab.runLine(help + " & " + help + " && wait $!").succeeded();
    assertThat(twoAtOnce.err()).isEmpty();
    Path slot = launcher.awaitArchive();
    Lab.await("the oldest to go", () -> Files.notExists(slots.resolve("old1")));
    assertThat(slots.toFile().list()).hasSize(4);
    assertThat(slot.toFile().list())
        .containsOnly("classes.jsa", "copy.jar", "libsqlitejdbc.so", "stamp");

    Path database = Files.createDirectory(lab.home.resolve(".codex")).resolve("state_5.sqlite");
    Lab.sql(
        Files.createFile(database), "CREATE TABLE threads (id, created_at, updated_at, archived)");
    assertThat(classesOfAListing())
        .contains("ThreadIndex source: shared", "org.sqlite.core.NativeDB source: shared")
        .as("the driver looks for no library of its own")
        .doesNotContain("org.sqlite.util.OSInfo");

    Path archive = slot.resolve("classes.jsa");
    FileTime made = Files.getLastModifiedTime(archive);
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(archive);
    Files.setPosixFilePermissions(archive, PosixFilePermissions.fromString("rw-------"));
    try (RandomAccessFile rotten = new RandomAccessFile(archive.toFile(), "rw")) {
      rotten.seek(100_000);
      rotten.write(new byte[5_000_000]);
    }
    Files.setLastModifiedTime(archive, made);
    Files.setPosixFilePermissions(archive, mode);
    assertThat(classesOfAListing()).contains("ThreadIndex source: file:");

    try (RandomAccessFile cut = new RandomAccessFile(slot + "/libsqlitejdbc.so", "rw")) {
      cut.setLength(100_000);
    }
    assertThat(classesOfAListing()).contains("org.sqlite.util.OSInfo");
    launcher.awaitArchive();
    assertThat(classesOfAListing()).contains("ThreadIndex source: shared");

    // A lock that is held keeps this last step from making yet another archive.
    Files.createDirectory(slot.resolve("lock"));
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(classesOfAListing()).contains("ThreadIndex source: file:", "org.sqlite.util.OSInfo");
  }

  @Test
  void withNoCacheItStillPassesOnArgumentsAndTheExitCode() throws Exception {
    blockTheCache();
    lab.environment.put("SESSION_CONTROL_JAVA_OPTS", "-XX:+UseParallelGC -Xmx64m");

    Lab.Run run = launcher.run("--json", "show", "supercode", "no-such");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.json().toString()).contains("no-such");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void javaTakesItsPlaceWithItsInputAndItsSignals() throws Exception {
    blockTheCache();
    Process server = lab.process(List.of(folder + "/sc", "serve", "--stdio")).start();
    try {
      server
          .getOutputStream()
          .write("{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"none\"}\n".getBytes(UTF_8));
      server.getOutputStream().flush();
      assertThat(Lab.parse(server.inputReader(UTF_8).readLine()).path("id").asInt()).isEqualTo(7);
      assertThat(server.info().command().orElseThrow()).endsWith("/java");

      server.toHandle().destroy();
      assertThat(server.waitFor()).isEqualTo(143);
    } finally {
      Lab.stop(server);
    }
  }

  @Test
  void everyWordArrivesAsItIsAndOnlyAShortCommandLosesTheSecondCompiler() throws Exception {
    blockTheCache();
    fakeJava("JAVA_VERSION=\"21.0.1\"", "printf '%s\\n' \"$@\"");
    lab.environment.put("SESSION_CONTROL_JAVA_OPTS", "-Done=1  *");
    Files.createFile(lab.project.resolve("file"));

    assertThat(launcher.run("rename", "", "a  b", "*", "$HOME `id` \\", "@é").out().lines())
        .contains(Lab.FIRST_COMPILER_ONLY)
        .endsWith(
            "-Done=1",
            "*",
            "-jar",
            jar.toString(),
            "rename",
            "",
            "a  b",
            "*",
            "$HOME `id` \\",
            "@é");
    for (String command : List.of("search", "usage", "export", "serve")) {
      assertThat(launcher.run("--timeout", "5s", command).out())
          .doesNotContain("TieredStopAtLevel", "SerialGC");
    }
  }

  @Test
  void aJavaThatWillNotDoIsNamed() throws Exception {
    fakeJava("JAVA_VERSION=\"11.0.2\"", "exit 9");
    assertRefused("is Java 11.0.2, but 17 or later is needed");

    fakeJava("", "echo 'openjdk version \"1.8.0_392\"' >&2");
    assertRefused("is Java 1.8.0_392, but 17 or later is needed");

    fakeJava("", "echo 'No version is set' >&2; exit 126");
    assertRefused("No version is set");

    lab.environment.put("JAVA_HOME", lab.project.toString());
    assertRefused("JAVA_HOME is " + lab.project + ", which has no bin/java");

    lab.environment.put("PATH", lab.project.toString());
    launcher = new Launcher(lab, jar.resolveSibling("../bin/session-control"));
    lab.environment.remove("JAVA_HOME");
    assertRefused("Java was not found");
  }

  @Test
  void aShimOnThePathIsAskedWhichJavaItIs() throws Exception {
    blockTheCache();
    lab.putFirstOnPath(fakeJava("", "exec '" + Build.JAVA + "' \"$@\""));
    lab.environment.remove("JAVA_HOME");

    assertThat(launcher.run("--json", "list").succeeded())
        .returns("", Lab.Run::err)
        .returns(true, run -> run.json().has("sessions"));
  }

  /** Lists, which must print its result alone, and returns where each class came from. */
  private String classesOfAListing() throws Exception {
    lab.environment.put("SESSION_CONTROL_JAVA_OPTS", "-Xlog:class+load:file=classes.log");
    Lab.Run run = launcher.run("--json", "list").succeeded();
    assertThat(run.err()).isEmpty();
    assertThat(run.json().path("problems")).isEmpty();
    return Files.readString(lab.project.resolve("classes.log"));
  }

  /** A file in the folder's place stops root too. */
  private void blockTheCache() throws IOException {
    Files.createFile(lab.home.resolve(".cache"));
  }

  /** Makes JAVA_HOME a JDK whose program is a script, and returns the program's folder. */
  private Path fakeJava(String release, String script) throws IOException {
    Path bin = Files.createDirectories(lab.home.resolve("jdk/bin"));
    Files.writeString(bin.resolveSibling("release"), release + "\n");
    Files.setPosixFilePermissions(
        Files.writeString(bin.resolve("java"), "#!/bin/sh\n" + script + "\n"),
        PosixFilePermissions.fromString("rwx------"));
    lab.environment.put("JAVA_HOME", bin.getParent().toString());
    return bin;
  }

  private void assertRefused(String why) throws Exception {
    Lab.Run run = launcher.run("list");
    assertThat(run).returns(1, Lab.Run::exitCode).returns("", Lab.Run::out);
    assertThat(run.err()).startsWith("error: ").contains(why).hasLineCount(1);
  }
}
