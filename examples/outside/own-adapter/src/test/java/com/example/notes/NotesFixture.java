package com.example.notes;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Fills, inspects and breaks a Notes store by hand, and makes its command misbehave. */
final class NotesFixture implements HarnessFixture {
  private final Path folder;
  private final Path home;
  private int created;

  NotesFixture(Path emptyFolder) throws IOException {
    folder = emptyFolder;
    home = folder.resolve("store");
    Files.createFile(folder.resolve("pids"));
    behave();
  }

  @Override
  public SessionControl open() {
    return LocalSessionControl.builder()
        .adapters(new NotesAdapter())
        .home(NotesAdapter.ID, home)
        .program(NotesAdapter.ID, Path.of("src/test/sh/faulty-notes").toAbsolutePath())
        .environment(
            Map.of(
                "PATH", "/usr/bin:/bin",
                "NOTES", Path.of("bin/notes").toAbsolutePath().toString(),
                "FAULT", folder.resolve("fault").toString(),
                "PIDS", folder.resolve("pids").toString()))
        .build();
  }

  @Override
  public SessionRef create(String title) throws IOException {
    SessionRef ref = SessionRef.of(NotesAdapter.ID, "n-%08x".formatted(0xabc00000 + ++created));
    Files.createDirectories(home.resolve("active"));
    Files.writeString(file("active", ref, "title"), title);
    write(ref, List.of("user: Hello"));
    return ref;
  }

  void write(SessionRef ref, List<String> log) throws IOException {
    Files.write(file("active", ref, "log"), log);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(NotesAdapter.ID, "n-ffffffff");
  }

  @Override
  public Stored stored(SessionRef ref) {
    int active = parts("active", ref).size();
    int archived = parts("archived", ref).size();
    if (active + archived == 0) {
      return Stored.ABSENT;
    }
    if (active == 2 && archived == 0) {
      return Stored.ACTIVE;
    }
    return active == 0 && archived == 2 ? Stored.ARCHIVED : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    StringBuilder all = new StringBuilder();
    for (String place : List.of("active", "archived")) {
      for (Path file : parts(place, ref)) {
        all.append(file).append('=').append(Files.readString(file));
      }
    }
    return all.toString();
  }

  @Override
  public void breakStore() throws IOException {
    Files.move(home, folder.resolve("moved"));
    Files.createFile(home);
  }

  @Override
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) throws IOException {
    Files.writeString(folder.resolve("fault"), fault.name());
  }

  @Override
  public void behave() throws IOException {
    Files.writeString(folder.resolve("fault"), "");
  }

  @Override
  public List<ProcessHandle> doorProcesses() throws IOException {
    return Files.readAllLines(folder.resolve("pids")).stream()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  private List<Path> parts(String place, SessionRef ref) {
    return Stream.of(file(place, ref, "title"), file(place, ref, "log"))
        .filter(Files::exists)
        .toList();
  }

  private Path file(String place, SessionRef ref, String part) {
    return home.resolve(place).resolve(ref.id() + "." + part);
  }
}
