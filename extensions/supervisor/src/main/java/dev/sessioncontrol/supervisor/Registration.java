package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.internal.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session to add to the registry, and with a working folder, to launch. The {@link Builder}
 * describes each value.
 */
public final class Registration {
  private static final int LONGEST_LABEL = 4096;

  private record Fields(
      String project,
      @Nullable Path projectPath,
      @Nullable String name,
      @Nullable Path cwd,
      HarnessId harness,
      List<String> arguments) {}

  private final Fields fields;

  private Registration(Builder b) {
    this.fields = new Fields(b.project, b.projectPath, b.name, b.cwd, b.harness, b.arguments);
  }

  /** Starts a registration, with a label for the project of 1 to 4,096 characters. */
  public static Builder builder(String project) {
    return new Builder(project);
  }

  public String project() {
    return fields.project;
  }

  public Optional<Path> projectPath() {
    return Optional.ofNullable(fields.projectPath);
  }

  public Optional<String> name() {
    return Optional.ofNullable(fields.name);
  }

  public Optional<Path> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  public HarnessId harness() {
    return fields.harness;
  }

  public List<String> arguments() {
    return fields.arguments;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Registration that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the arguments, which may hold a prompt. */
  @Override
  public String toString() {
    return "Registration["
        + fields.project
        + cwd().map(folder -> ", " + fields.harness + " in " + folder).orElse("")
        + "]";
  }

  /** Builds a registration. What it refuses is {@code BAD_ARGUMENT}. */
  public static final class Builder {
    private final String project;
    private @Nullable Path projectPath;
    private @Nullable String name;
    private @Nullable Path cwd;
    private HarnessId harness = HarnessId.CLAUDE_CODE;
    private List<String> arguments = List.of();

    private Builder(String project) {
      if (project.isBlank() || project.length() > LONGEST_LABEL) {
        throw Checks.badArgument(
            "project must be a label of 1 to " + LONGEST_LABEL + " characters.");
      }
      this.project = project;
    }

    /** Sets the project's folder, by which sessions can be listed. */
    public Builder projectPath(@Nullable Path projectPath) {
      this.projectPath = projectPath;
      return this;
    }

    /**
     * Sets the tmux session's name: up to 64 letters, digits, spaces, hyphens and underscores. The
     * default is {@code tm-} and the name of the project's folder, or the start of the id.
     */
    public Builder name(@Nullable String name) {
      this.name = name == null ? null : Names.checked(name);
      return this;
    }

    /** Launches the harness in this folder. Unset, nothing is launched. */
    public Builder cwd(@Nullable Path cwd) {
      this.cwd = cwd;
      return this;
    }

    /** Sets the harness to launch. The default is Claude Code. */
    public Builder harness(HarnessId harness) {
      this.harness = requireNonNull(harness, "harness");
      return this;
    }

    /** Sets the harness's arguments, which reach it unchanged. Other users can read arguments. */
    public Builder arguments(List<String> arguments) {
      if (arguments.stream().anyMatch(argument -> argument.indexOf(0) >= 0)) {
        throw Checks.badArgument("An argument cannot have a NUL character.");
      }
      this.arguments = List.copyOf(arguments);
      return this;
    }

    /**
     * Returns the registration.
     *
     * @throws SessionControlException {@code BAD_ARGUMENT} if it has arguments and no working
     *     folder
     */
    public Registration build() {
      Checks.require(
          cwd != null || arguments.isEmpty(),
          "Arguments need a working folder, since nothing is launched without one.");
      return new Registration(this);
    }
  }
}
