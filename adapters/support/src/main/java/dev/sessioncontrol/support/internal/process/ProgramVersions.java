package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Remembers the version of a program for as long as its file stays the same. Thread-safe. */
public final class ProgramVersions {
  private final FileMemo<Optional<Version>> known = new FileMemo<>();

  /** Returns the version, and asks for it only if this file has not been asked before. */
  public Optional<Version> of(Program program, Supplier<Optional<Version>> ask) {
    return StoreFiles.stat(program.path())
        .map(stat -> known.get(program.path(), stat, path -> ask.get()))
        .orElseGet(ask);
  }

  /**
   * Does the same for an npm package's launcher. Its manifest is asked first, which starts no Node.
   */
  public Optional<Version> ofPackage(
      Program launcher, Predicate<String> isName, Supplier<Optional<Version>> ask) {
    return Node.packageVersion(launcher, isName).or(() -> of(launcher, ask));
  }
}
