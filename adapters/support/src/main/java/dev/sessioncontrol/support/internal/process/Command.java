package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.internal.ShellWords;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program with its arguments, its whole environment and its working folder. */
public record Command(
    Program program, List<String> arguments, Map<String, String> environment, Path folder) {
  /** Returns the command as a user would type it. */
  public String line() {
    return ShellWords.join(withFirst(program.word()));
  }

  ProcessBuilder toProcessBuilder() {
    ProcessBuilder builder =
        new ProcessBuilder(withFirst(program.path().toString())).directory(folder.toFile());
    Map<String, String> variables = builder.environment();
    // A variable that is kept as it is keeps its bytes, which this JVM's locale may not spell.
    variables
        .entrySet()
        .removeIf(inherited -> !inherited.getValue().equals(environment.get(inherited.getKey())));
    environment.forEach(variables::putIfAbsent);
    // A launcher that starts with "env node" usually has its node beside it.
    variables.merge(
        "PATH",
        String.valueOf(program.path().getParent()),
        (path, own) -> path.isEmpty() ? own : path + File.pathSeparator + own);
    return builder;
  }

  private List<String> withFirst(String word) {
    return Stream.concat(Stream.of(word), arguments.stream()).toList();
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return line();
  }
}
