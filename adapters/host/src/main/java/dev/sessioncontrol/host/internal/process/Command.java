package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program with its arguments and its whole environment.
 *
 * @param folder where it runs; null for this process's own working folder
 * @param extendsPath whether the program's own folder is added to its {@code PATH}
 */
public record Command(
    Program program,
    List<String> arguments,
    Map<String, String> environment,
    @Nullable Path folder,
    boolean extendsPath) {

  public Command(
      Program program,
      List<String> arguments,
      Map<String, String> environment,
      @Nullable Path folder) {
    this(program, arguments, environment, folder, true);
  }

  /** Returns the command with exactly its environment, for a program that hands that on. */
  public Command withPathAsGiven() {
    return new Command(program, arguments, environment, folder, false);
  }

  /** Returns the command, to be run in another folder. */
  public Command in(Path other) {
    return new Command(program, arguments, environment, other, extendsPath);
  }

  /** Returns the command with further variables, which win over its own. */
  public Command with(Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(environment);
    all.putAll(variables);
    return new Command(program, arguments, all, folder, extendsPath);
  }

  /** Throws what a start would, for a word that cannot be passed on. */
  public void check() {
    ProcessBuilder unused = toProcessBuilder(Platform.isWindows());
  }

  /** Returns the command as a user would type it. */
  public String line() {
    return ShellWords.join(withFirst(program.word(), arguments));
  }

  /**
   * Starts the command so that it outlives this process and its terminal. It gets no input, and all
   * its output is added to a file.
   */
  public ProcessIdentity startDetached(Path log) {
    return startDetached(Path.of(Platform.isWindows() ? "NUL" : "/dev/null"), log);
  }

  /** Does the same with a file as its input, which unlike a pipe does not end with this process. */
  public ProcessIdentity startDetached(Path input, Path log) {
    Process process =
        start(
            ProcessGroups.detaching(),
            builder ->
                builder
                    .redirectInput(input.toFile())
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .redirectErrorStream(true));
    return ProcessIdentity.of(process.pid());
  }

  /**
   * Hands this process's terminal to the command, and returns its exit code. An interrupt does not
   * end the wait: what Ctrl+C means is for the program to say.
   */
  public int runInForeground() {
    return start(List.of(), ProcessBuilder::inheritIO).onExit().join().exitValue();
  }

  /**
   * Gives the command this process's input, so that it can ask the terminal something, and returns
   * the short answer that it prints. There is none if it does not end in time.
   */
  public Optional<String> askTerminal(Deadline deadline) {
    Process process =
        start(
            List.of(),
            builder ->
                builder
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD));
    try {
      InputStream answer = deadline.await(process.onExit(), "asking the terminal").getInputStream();
      return Optional.of(new String(answer.readNBytes(answer.available()), UTF_8));
    } catch (ExecutionException | IOException | SessionControlException e) {
      return Optional.empty();
    } finally {
      process.destroyForcibly();
    }
  }

  /** Starts the program through the words of a wrapper, which may be none. */
  Process start(List<String> wrapper, UnaryOperator<ProcessBuilder> redirect) {
    try {
      ProcessBuilder builder = toProcessBuilder(Platform.isWindows());
      builder.command(Stream.concat(wrapper.stream(), builder.command().stream()).toList());
      return redirect.apply(builder).start();
    } catch (IOException e) {
      String where = folder == null ? "" : " in " + folder;
      String why = requireNonNullElse(e.getCause(), e).getMessage();
      throw Checks.failure(
          Reason.DOOR_FAILED,
          Text.excerpt("Cannot start " + program.path() + where + ": " + why) + ".",
          e);
    } catch (IllegalArgumentException e) {
      // The JDK's message would quote the variable's value.
      throw Checks.badArgument(
          "The environment has a variable that cannot be passed to a process."
              + (Platform.isWindows() ? " Or this JVM refuses quotes in arguments." : ""));
    }
  }

  ProcessBuilder toProcessBuilder(boolean windows) {
    String path = program.path().toString();
    ProcessBuilder builder =
        ProcessText.builder(
                withFirst(path, windows ? WindowsArguments.quote(path, arguments) : arguments),
                environment)
            .directory(folder == null ? null : folder.toFile());
    Map<String, String> variables = builder.environment();
    if (extendsPath) {
      program.addFolderTo(variables, windows ? windowsNameOfPath() : "PATH", windows ? ';' : ':');
    }
    if (windows) {
      // Or else the "node" that a .cmd shim calls would be looked for in the working folder first.
      variables.put("NoDefaultCurrentDirectoryInExePath", "1");
    }
    return builder;
  }

  /** It is usually "Path", and a second spelling beside it would hide it from the child. */
  private String windowsNameOfPath() {
    return environment.keySet().stream().filter("PATH"::equalsIgnoreCase).findAny().orElse("PATH");
  }

  private static List<String> withFirst(String word, List<String> others) {
    return Stream.concat(Stream.of(word), others.stream()).toList();
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return line();
  }
}
