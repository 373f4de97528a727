package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Starts OpenCode so that it outlives this process and its terminal. */
record Launcher(Program program, Map<String, String> environment) {
  /** Starts the program with its input closed, since {@code run} waits for the end of it. */
  ProcessIdentity launch(List<String> arguments, Path folder, Path log) {
    List<String> command = new ArrayList<>(detaching(Files::isExecutable));
    command.add(program.path().toString());
    command.addAll(arguments);
    ProcessBuilder builder =
        ProcessText.builder(command, variables(folder))
            .directory(folder.toFile())
            .redirectInput(new File(File.separatorChar == '\\' ? "NUL" : "/dev/null"))
            .redirectOutput(Redirect.appendTo(log.toFile()))
            .redirectErrorStream(true);
    try {
      return ProcessIdentity.of(builder.start().pid());
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.DOOR_FAILED, Text.excerpt(String.valueOf(e.getMessage())) + ".")
          .cause(e)
          .build();
    }
  }

  /** Returns words that keep the terminal's signals from a command, and leave it its process id. */
  static List<String> detaching(Predicate<Path> installed) {
    return Stream.of(
            List.of("/usr/bin/setsid"),
            List.of("/bin/setsid"),
            List.of("/bin/sh", "-c", "trap '' HUP INT QUIT TSTP; exec \"$@\"", "sh"))
        .filter(words -> installed.test(Path.of(words.get(0))))
        .findFirst()
        .orElse(List.of());
  }

  private Map<String, String> variables(Path folder) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put("PWD", folder.toString());
    // A launcher that starts with "env node" usually has its node beside it.
    String beside = String.valueOf(program.path().getParent());
    String path = variables.getOrDefault("PATH", "");
    variables.put("PATH", path.isEmpty() ? beside : path + File.pathSeparator + beside);
    return variables;
  }
}
