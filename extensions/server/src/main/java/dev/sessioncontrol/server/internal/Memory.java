package dev.sessioncontrol.server.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sessioncontrol.json.internal.JsonOutline;
import dev.sessioncontrol.json.internal.RequestJson;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * The part of the heap that a server's large requests share, on all its transports. They take turns
 * twice: to arrive, and to be run. One that is being run waits for neither, so they cannot block
 * each other for good. A small request, such as a cancellation, never waits.
 */
public final class Memory {
  private static final int SMALL_REQUEST_BYTES = 32 * 1024;
  private static final int SMALL_COST_KIB = 256;

  /** A buffer that has just doubled, and the copy that is cut to size. */
  private static final long BYTES_TO_ARRIVE = 3L * RequestJson.MAX_BYTES;

  /** The byte itself, and the three copies in UTF-16 that exist while a string is parsed. */
  private static final long COST_OF_A_BYTE = 7;

  /** Its object, what a method makes of it, and its part of the reply. */
  private static final long COST_OF_A_VALUE = 512;

  private final Duration patience;
  private final int totalKib;
  private final Semaphore arriving;
  private final Semaphore runningKib;

  public Memory(long heapBytes, Duration patience) {
    this.patience = patience;
    this.totalKib = (int) Math.min(Integer.MAX_VALUE, heapBytes / 2 / 1024);
    this.arriving = new Semaphore((int) Math.max(1, totalKib * 1024L / 4 / BYTES_TO_ARRIVE), true);
    this.runningKib = new Semaphore(totalKib);
  }

  private Memory(Memory shared) {
    this.patience = shared.patience;
    this.totalKib = shared.totalKib;
    this.arriving = new Semaphore(1);
    this.runningKib = shared.runningKib;
  }

  /** Returns this memory with one more turn to arrive. A stream may hold its turn without end. */
  Memory forOneStream() {
    return new Memory(this);
  }

  Share newShare() {
    return new Share();
  }

  /** What one request holds. It is used by one thread at a time. */
  final class Share {
    private boolean hasTurnToArrive;
    private int heldKib;

    boolean needsTurnToReach(int bytes) {
      return bytes > SMALL_REQUEST_BYTES && !hasTurnToArrive;
    }

    void takeTurnToArrive() throws Failure {
      take(arriving, 1);
      hasTurnToArrive = true;
    }

    /** Waits without limit, for a stream. Its request has no id yet by which to be refused. */
    void awaitTurnToArrive() throws InterruptedException {
      arriving.acquire();
      hasTurnToArrive = true;
    }

    /** Takes the room to parse, run and answer a request that has arrived. */
    void takeRoomToRun(byte[] json) throws Failure {
      long costKib =
          (json.length * COST_OF_A_BYTE + JsonOutline.countValues(json) * COST_OF_A_VALUE) / 1024;
      if (costKib > totalKib) {
        throw Failure.tooLargeForTheHeap();
      }
      if (costKib > SMALL_COST_KIB) {
        take(runningKib, (int) costKib);
        heldKib = (int) costKib;
      }
      endTurnToArrive();
    }

    void giveBack() {
      endTurnToArrive();
      runningKib.release(heldKib);
      heldKib = 0;
    }

    private void endTurnToArrive() {
      arriving.release(hasTurnToArrive ? 1 : 0);
      hasTurnToArrive = false;
    }

    private void take(Semaphore room, int amount) throws Failure {
      try {
        if (room.tryAcquire(amount, patience.toNanos(), NANOSECONDS)) {
          return;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      throw Failure.busy("The server's memory is taken by other large requests.");
    }
  }
}
