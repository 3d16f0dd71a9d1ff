"""Read an exported WhatsApp chat. This module is given: it holds no exercise.

In WhatsApp, choose "Export chat" in a group's menu, and pass the .txt or .zip file:

    chat = WhatsAppChat("data/sample-chat.txt")
    counts = user_interventions(chat, "hours")    # a row for each of chat.usernames
"""

from given.chat import WhatsAppChat, user_interventions

__all__ = ["WhatsAppChat", "user_interventions"]
