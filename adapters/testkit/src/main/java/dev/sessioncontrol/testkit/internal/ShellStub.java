package dev.sessioncontrol.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The process of a {@link FakeProgram}: a shell script that carries out this JVM's orders, one at a
 * time, and answers each. It is the only part that needs a POSIX system.
 *
 * <p>Orders and answers go through two named pipes. An answer is a list of words, each between a
 * plus and a NUL, and then one more NUL.
 */
final class ShellStub implements Closeable {
  /** Says that the process has ended, and so will never carry out the order. */
  static final class Ended extends IOException {
    private static final long serialVersionUID = 1;
  }

  private static final String SCRIPT =
      """
      #!/bin/sh
      at=$0.runs/$$
      command -p mkfifo "$at.orders" "$at.answers" || exit 125
      exec 4<>"$at.answers"
      : >"$at.started"
      exec 3<"$at.orders"
      answer() { for word; do printf '+%s\\0' "$word" >&4; done; }
      serve() { while IFS= read -r order <&3; do eval "$order"; printf '\\0' >&4; done; exit 125; }
      serve "$@"
      """;

  private final RandomAccessFile orders;
  private final InputStream answers;
  private final List<Path> pipes;

  private ShellStub(Path orderPipe, Path answerPipe) throws IOException {
    pipes = List.of(orderPipe, answerPipe);
    // Opening both ends of a pipe never blocks, even if the process has been killed meanwhile.
    orders = new RandomAccessFile(orderPipe.toFile(), "rw");
    RandomAccessFile bothEnds = new RandomAccessFile(answerPipe.toFile(), "rw");
    try (bothEnds) {
      answers = new BufferedInputStream(new FileInputStream(answerPipe.toFile()));
    }
  }

  /** Writes the script, and beside it a folder for its pipes. */
  static void install(Path program) throws IOException {
    Files.createDirectories(pipeFolder(program));
    if (!Files.writeString(program, SCRIPT).toFile().setExecutable(true)) {
      throw new IOException("Cannot make " + program + " executable");
    }
  }

  /** Connects to each process that has started since the last call. */
  static List<ShellStub> accept(Path program) throws IOException {
    List<ShellStub> started = new ArrayList<>();
    try (DirectoryStream<Path> signs = Files.newDirectoryStream(pipeFolder(program), "*.started")) {
      for (Path sign : signs) {
        String start = sign.toString().replaceFirst("started$", "");
        if (Files.deleteIfExists(sign)) {
          started.add(new ShellStub(Path.of(start + "orders"), Path.of(start + "answers")));
        }
      }
    }
    return started;
  }

  private static Path pipeFolder(Path program) {
    return Path.of(program + ".runs");
  }

  /** Returns the process's id. Call it first: it also removes the pipes' names. */
  long greet() throws IOException {
    try {
      return Long.parseLong(order("answer $$").get(0));
    } finally {
      for (Path pipe : pipes) {
        Files.deleteIfExists(pipe);
      }
    }
  }

  List<String> arguments() throws IOException {
    return order("answer \"$@\"");
  }

  Path folder() throws IOException {
    return Path.of(order("answer \"$PWD\"").get(0));
  }

  /** Returns the variables, with only the first line of each value. */
  Map<String, String> environment() throws IOException {
    return order("printf + >&4; command -p env >&4; printf '\\0' >&4")
        .get(0)
        .lines()
        .map(line -> line.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(toMap(pair -> pair[0], pair -> pair[1], (first, later) -> first));
  }

  Optional<String> readLine() throws IOException {
    return order("IFS= read -r line && answer \"$line\"").stream().findFirst();
  }

  /** Writes to standard output, which is 1, or to standard error, which is 2. */
  void write(int stream, String text) throws IOException {
    StringBuilder escaped = new StringBuilder();
    for (byte each : text.getBytes(UTF_8)) {
      escaped.append('\\').append(Integer.toOctalString(each & 0xff));
    }
    order("printf '" + escaped + "' >&" + stream);
  }

  /** Writes this many bytes, none a line break, to both streams. */
  void writeFiller(int bytes) throws IOException {
    order("printf %0" + bytes + "d 0; printf %0" + bytes + "d 0 >&2");
  }

  /** Has a child of the process take the further orders, and returns the child's id. */
  long fork() throws IOException {
    return Long.parseLong(
        order("exec 5<&0; serve <&5 & answer $!; printf '\\0' >&4; wait $!; exit").get(0));
  }

  /** Returns once the process is running, and so not while it is paused. */
  void awaitRunning() throws IOException {
    order(":");
  }

  void awaitEnd() throws IOException {
    order("read -r never <&3");
  }

  void exit(int code) throws IOException {
    order("exit " + code);
  }

  void kill() throws IOException {
    order("kill -s KILL $$; exit");
  }

  private List<String> order(String shell) throws IOException {
    orders.write((shell + "\n").getBytes(UTF_8));
    List<String> words = new ArrayList<>();
    while (nextByte() != 0) {
      ByteArrayOutputStream word = new ByteArrayOutputStream();
      for (int next = nextByte(); next != 0; next = nextByte()) {
        word.write(next);
      }
      words.add(word.toString(UTF_8));
    }
    return words;
  }

  private int nextByte() throws IOException {
    int next = answers.read();
    if (next < 0) {
      throw new Ended();
    }
    return next;
  }

  @Override
  public void close() throws IOException {
    try (answers) {
      orders.close();
    }
  }
}
