package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.internal.Text;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A program to speak to, with the whole of its environment. */
public record Command(List<String> words, Map<String, String> environment) {
  public static boolean isPath(String program) {
    return program.contains("/") || program.contains(File.separator);
  }

  Process start() throws LinkFailure {
    try {
      List<String> argv = new ArrayList<>(words);
      argv.set(0, program());
      return ProcessText.builder(argv, environment).start();
    } catch (IOException | SessionControlException e) {
      throw LinkFailure.unreachable(String.valueOf(e.getMessage()));
    }
  }

  /** The JDK would search this process's PATH. A relative entry would search a project's folder. */
  private String program() throws LinkFailure {
    String name = words.get(0);
    if (isPath(name)) {
      return name;
    }
    for (String folder : variable("PATH").split(File.pathSeparator, -1)) {
      for (String extension : (variable("PATHEXT") + ";").split(";", -1)) {
        File candidate = new File(folder, name + extension);
        if (new File(folder).isAbsolute() && candidate.isFile() && candidate.canExecute()) {
          return candidate.getPath();
        }
      }
    }
    throw LinkFailure.unreachable(Text.quoted(name) + " is not on the PATH");
  }

  /** Windows spells it Path. */
  private String variable(String name) {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(environment);
    return environment.getOrDefault(name, anyCase.getOrDefault(name, ""));
  }

  /** Leaves out the arguments and the environment, which may hold a secret. */
  @Override
  public String toString() {
    return words.get(0);
  }
}
