package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the branch of a folder, and what its name says. */
final class Branches {
  private static final Pattern WORK_ITEM = Pattern.compile("^([A-Z][A-Za-z0-9]*)-");
  private static final String ON_BRANCH = "ref: refs/heads/";
  private static final String LINK = "gitdir: ";
  private static final int LONGEST_NAME = 1000;
  private static final int LARGEST_FILE = 8192;

  private Branches() {}

  static @Nullable String workItem(String branch) {
    Matcher code = WORK_ITEM.matcher(branch);
    return code.find() ? code.group(1) : null;
  }

  static String checkName(String branch) {
    if (branch.isBlank() || branch.length() > LONGEST_NAME || Text.hasControl(branch)) {
      throw Checks.badArgument("branch must be one line of 1 to " + LONGEST_NAME + " characters.");
    }
    return branch;
  }

  /** Returns the top of the folder's checkout, or the folder itself if it is in none. */
  static Path checkout(Path folder) {
    Path real = Folders.real(folder);
    for (Path above = real; above != null; above = above.getParent()) {
      if (Files.exists(above.resolve(".git"))) {
        return above;
      }
    }
    return real;
  }

  /** Returns the branch that is checked out in a folder. */
  static String current(Path folder, Workplace workplace) {
    Path top = checkout(folder);
    String head = line(gitFolder(top).resolve("HEAD"));
    if (!head.startsWith(ON_BRANCH)) {
      throw Checks.badArgument(
          "A run belongs to a branch, but "
              + Text.excerpt(top.toString())
              + (head.isEmpty()
                  ? " is not in a git checkout."
                  : " has a detached HEAD. Check out a branch."));
    }
    String branch = head.substring(ON_BRANCH.length());
    // A repository in the reftable format keeps this placeholder there.
    return checkName(branch.equals(".invalid") ? askGit(top, workplace) : branch);
  }

  /** In a worktree or a submodule, {@code .git} is a file that names the folder. */
  private static Path gitFolder(Path top) {
    Path git = top.resolve(".git");
    if (!Files.isRegularFile(git)) {
      return git;
    }
    String link = line(git);
    try {
      if (link.startsWith(LINK)) {
        return top.resolve(link.substring(LINK.length()));
      }
    } catch (InvalidPathException e) {
      // Reported below.
    }
    throw StoreErrors.unreadable(git, "it does not name git's folder", null);
  }

  private static String line(Path file) {
    return StoreFiles.readText(file, LARGEST_FILE).orElse("").strip();
  }

  private static String askGit(Path top, Workplace workplace) {
    Map<String, String> environment = workplace.context().environment();
    Program git = Program.tool(environment, "git", Optional.empty());
    try (ChildProcesses processes = new ChildProcesses()) {
      ChildProcesses.Exit exit =
          processes.run(
              new Command(git, List.of("branch", "--show-current"), environment, top),
              workplace.step());
      if (exit.code() != 0 || exit.stdout().isBlank()) {
        throw Checks.badArgument(
            Text.excerpt(
                "A run belongs to a branch, but git names none in " + top + ". " + exit.stderr()));
      }
      return exit.stdout().strip();
    }
  }
}
