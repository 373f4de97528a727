package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The released outside program and its adapter, not compiled again, on today's library. */
class ReleasedAdapterCheck {
  @Test
  void itIsFoundListedReadAndChangedThrough(@TempDir Path folder) throws Exception {
    Lab lab = new Lab(folder);
    Path project = Build.RELEASED.tree().resolve("examples/outside/own-adapter");
    String classPath = Build.TODAY.jar() + File.pathSeparator + project.resolve("target/classes");

    Lab.Run run =
        Build.run(
            lab,
            Build.java(
                lab,
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                "com.example.app.Main",
                lab.home.toString(),
                project.resolve("bin/notes").toString()));

    assertThat(run.succeeded().err()).as("the listing's problems").isEmpty();
    assertThat(run.out())
        .contains(
            "notes: Plan the week: Rest.",
            "supercode: Fix the build: Why is CI red?",
            "codex: Read from SQLite: Read from zstd",
            "notes archived: STORE",
            "supercode archived: STORE");
    assertThat(lab.home.resolve(".notes/active")).isEmptyDirectory();
    assertThat(lab.home.resolve(".notes/archived/n-00000001.title")).hasContent("Plan the week");

    // An adapter that fails to link after its door has worked still succeeds, but with a warning.
    lab.environment.put("SESSION_CONTROL_NOTES_BIN", project.resolve("bin/notes").toString());
    Lab.Run back =
        Build.run(
            lab,
            Build.java(
                lab,
                "-cp",
                classPath,
                "dev.sessioncontrol.cli.Main",
                "--json",
                "unarchive",
                "notes",
                "n-00000001"));
    JsonAssertions.assertHolds(
        back.succeeded().json(), "{changed: true, door: 'CLI', warnings: []}");
  }
}
