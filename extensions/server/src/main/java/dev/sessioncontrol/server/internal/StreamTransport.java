package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.json.internal.RequestJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** JSON-RPC on a pair of streams. */
public final class StreamTransport {
  private final JsonRpc rpc;
  private final ServerResources resources;
  private final Memory memory;
  private final OutputStream out;
  private final Semaphore room;
  private volatile @Nullable IOException brokenOutput;
  private volatile boolean inputEnded;

  public StreamTransport(JsonRpc rpc, ServerResources resources, OutputStream out) {
    this.rpc = rpc;
    this.resources = resources;
    this.memory = resources.memory().forOneStream();
    this.out = out;
    this.room = new Semaphore(resources.maxConnections());
  }

  public void serve(InputStream in) throws IOException {
    Frames frames = new Frames(in);
    try {
      takeAll(frames);
      room.acquire(resources.maxConnections());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while serving.");
    }
    IOException broken = brokenOutput;
    if (broken != null) {
      throw broken;
    }
  }

  private void takeAll(Frames frames) throws IOException, InterruptedException {
    try {
      boolean more = true;
      while (more && brokenOutput == null) {
        more = takeOne(frames);
      }
    } finally {
      inputEnded = true;
    }
  }

  /** At the limit this reads no further, so a long pipe of requests is slowed and not refused. */
  private boolean takeOne(Frames frames) throws IOException, InterruptedException {
    Memory.Share share = memory.newShare();
    boolean started = false;
    try {
      Optional<byte[]> frame =
          frames.next(
              () -> RequestJson.MAX_BYTES,
              bytes -> {
                if (share.needsTurnToReach(bytes)) {
                  share.awaitTurnToArrive();
                }
              });
      started = frame.isPresent() && start(frame.get(), share);
      return started;
    } catch (Frames.TooLarge e) {
      write(JsonRpc.refusal(Failure.tooLarge()));
      return true;
    } finally {
      if (!started) {
        share.giveBack();
      }
    }
  }

  /** Starts no call whose reply is known to go nowhere. */
  private boolean start(byte[] frame, Memory.Share share) throws InterruptedException {
    room.acquire();
    boolean started = brokenOutput == null && resources.workers().start(() -> answer(frame, share));
    if (!started) {
      room.release();
    }
    return started;
  }

  private void answer(byte[] frame, Memory.Share share) {
    try {
      rpc.answer(frame, share, this::isSenderGone).ifPresent(this::write);
    } finally {
      share.giveBack();
      room.release();
    }
  }

  private boolean isSenderGone() {
    if (inputEnded && brokenOutput == null) {
      write(JsonRpc.probe());
    }
    // System.out throws nothing, and has to be asked.
    return brokenOutput != null || (out instanceof PrintStream printed && printed.checkError());
  }

  private synchronized void write(byte[] reply) {
    try {
      out.write(reply);
      out.flush();
    } catch (IOException e) {
      brokenOutput = e;
    }
  }
}
