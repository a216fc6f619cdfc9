"""Ctrl-C during a query. DuckDB looks for it only between tasks, and one task can take minutes."""

import signal
import socket
import threading


def stop_queries_on_ctrl_c() -> None:
    """Python's handlers run on the main thread, which the query holds, so another one listens."""
    listener, alarm = socket.socketpair()
    alarm.setblocking(False)
    signal.set_wakeup_fd(alarm.detach())

    def listen() -> None:
        while listener.recv(1)[0] != signal.SIGINT:
            continue
        from dq.database import connection

        connection.interrupt_all()

    threading.Thread(target=listen, daemon=True).start()
