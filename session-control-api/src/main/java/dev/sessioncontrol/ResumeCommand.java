package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.ShellWords;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to run in a terminal to carry a conversation on. It holds no secret. */
public final class ResumeCommand {
  private record Fields(
      String program,
      List<String> arguments,
      @Nullable String cwd,
      Map<String, String> environment,
      List<Notice> notices) {}

  private final Fields fields;

  private ResumeCommand(Builder b) {
    this.fields =
        new Fields(
            b.program,
            b.arguments,
            b.cwd,
            Collections.unmodifiableMap(new TreeMap<>(b.environment)),
            b.notices);
  }

  /** Starts a command that runs this program. */
  public static Builder builder(String program) {
    return new Builder(program);
  }

  /** Returns the program: its absolute path when the command comes from a control. */
  public String program() {
    return fields.program;
  }

  public List<String> arguments() {
    return fields.arguments;
  }

  /** Returns the folder to run in, as the store records it. It may no longer exist. */
  public Optional<String> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  /** Returns the variables that lead the program to the store that was read, in any shell. */
  public Map<String, String> environment() {
    return fields.environment;
  }

  /**
   * Returns what to tell the user before the command is run, such as that it makes the harness
   * remove old conversations.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return fields.notices;
  }

  /** Returns one line for a POSIX shell, which changes to the folder and runs the program. */
  public String toShellLine() {
    return cwd().map(folder -> "cd " + ShellWords.quote(folder) + " && ").orElse("")
        + ShellWords.assignments(environment())
        + ShellWords.join(Stream.concat(Stream.of(program()), arguments().stream()).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResumeCommand that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return toShellLine();
  }

  /** Builds a command, which starts with no arguments, folder or variables. */
  public static final class Builder {
    private final String program;
    private List<String> arguments = List.of();
    private @Nullable String cwd;
    private Map<String, String> environment = Map.of();
    private List<Notice> notices = List.of();

    private Builder(String program) {
      this.program = requireNonNull(program, "program");
    }

    /** Sets the words after the program, each as it is passed, with no quoting. */
    public Builder arguments(List<String> arguments) {
      this.arguments = List.copyOf(arguments);
      return this;
    }

    /** Sets the folder to run in, or {@code null} if any will do. */
    public Builder cwd(@Nullable String cwd) {
      this.cwd = cwd;
      return this;
    }

    /** Sets the variables that the program needs on top of the shell's own. */
    public Builder environment(Map<String, String> environment) {
      this.environment = Map.copyOf(environment);
      return this;
    }

    /**
     * Sets what to tell the user before the command is run.
     *
     * @since 0.2.0
     */
    public Builder notices(Collection<Notice> notices) {
      this.notices = List.copyOf(notices);
      return this;
    }

    /** Returns the command. Later changes to this builder do not affect it. */
    public ResumeCommand build() {
      return new ResumeCommand(this);
    }
  }
}
